"""Exact cover and the engines that search it. Nothing here knows of geometry."""
