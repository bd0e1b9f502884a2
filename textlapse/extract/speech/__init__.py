"""What is said in a recording: its subtitles, its transcription, and its sentences as vectors."""
