"""What keeps servers in step with each other, and with the database after trouble."""
