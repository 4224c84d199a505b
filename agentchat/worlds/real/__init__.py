"""What an aircraft that people build would do in real air."""
