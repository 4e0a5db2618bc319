"""The offer to download a missing data set. The download goes on if the page is left."""

from functools import partial
from threading import Event

import streamlit as st

from protolab.data.downloads import DOWNLOADS, download
from protolab.encoders.hub import megabytes
from protolab.scenes.train.run import explain
from protolab.ui.access import is_owner
from protolab.ui.theme import plain
from protolab.ui.train.state import prepare_again
from protolab.workspace.jobs import Job, Progress

_downloads: dict[str, tuple[Job[None], Event]] = {}


def is_downloading(name: str) -> bool:
    return name in _downloads and not _downloads[name][0].ends_within(0)


def download_offer(name: str) -> None:
    entry = DOWNLOADS[name]
    st.subheader(f"{entry.title} is not on this machine yet", anchor=False)
    st.write(f"By {entry.credit}. Licence: {entry.licence}.")
    if not is_owner():
        st.write("Only this machine’s owner can download it. Generated doodles work at once.")
    elif is_downloading(name):
        job, stop = _downloads[name]
        done, total = job.progress.done, job.progress.total or entry.size
        text = f"{megabytes(done)} of {megabytes(total)}" if done < total else "Unpacking"
        st.progress(done / total, text)
        st.button("Stop the download", on_click=stop.set, disabled=stop.is_set())
    else:
        label, icon = f"Download {megabytes(entry.size)}", ":material/download:"
        if st.button(label, icon=icon, type="primary"):
            stop = Event()
            _downloads[name] = Job(partial(_download, name, stop)), stop
            st.rerun()
        _show_failure(name)


def _show_failure(name: str) -> None:
    try:
        if name in _downloads:
            _downloads[name][0].result()
    except Exception as error:
        st.error(plain(explain(error)))


def _download(name: str, stop: Event, progress: Progress) -> None:
    def report(done: int, total: int) -> None:
        progress.done, progress.total = done, total

    if download(name, report, stop):
        prepare_again()
