"""The leaderboard: a Streamlit app over the store."""
