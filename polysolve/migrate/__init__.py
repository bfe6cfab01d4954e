"""All that opens the files of earlier releases."""
