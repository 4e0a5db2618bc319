import streamlit as st

st.write("Teach")
