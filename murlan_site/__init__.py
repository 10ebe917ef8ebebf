"""The Django project: settings, routes and the `murlan` command."""
