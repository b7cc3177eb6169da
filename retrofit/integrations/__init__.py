"""Plugins that other libraries load by entry point."""
