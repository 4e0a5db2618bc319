"""What pages are built from. Only this package imports Streamlit, Starlette or Plotly."""
