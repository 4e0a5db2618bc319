"""Options that several commands share."""

from typing import Annotated

from typer import Option

from protolab.methods.settings import DISTANCES, METHODS

ENCODER_HELP = "An encoder's name, such as drawings, photos or photos-small, or an encoder file."

EncoderName = Annotated[
    str | None, Option(help=f"{ENCODER_HELP} By default, the one that suits the pictures.")
]
MethodName = Annotated[str, Option(help=f"The refinement: {', '.join(METHODS)}.")]
DistanceName = Annotated[
    str | None, Option(help=f"One of {', '.join(DISTANCES)}. By default the encoder's own.")
]
Steps = Annotated[int, Option(help="Refinement steps.")]
Seed = Annotated[int, Option(min=0, max=2**63 - 1, help="The same seed draws the same episodes.")]
Device = Annotated[str | None, Option(help="By default CUDA, else MPS, else the CPU.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
