"""Models as text: the header that says how to read data, assembling a file, and predicting from it."""
