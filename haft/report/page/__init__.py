"""The report as one HTML file: its data, and the page that draws them."""
