"""Training encoders, and calibrating them afterwards."""
