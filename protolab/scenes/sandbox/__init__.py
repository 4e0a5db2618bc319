"""The Sandbox: real points in a plane, and what each method makes of them."""
