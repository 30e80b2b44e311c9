"""The errors of forecasts, and what a caption does to them."""
