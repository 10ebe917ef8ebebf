"""The lesson: a few set positions, one idea each, and then a real hand."""
