"""Reports, sanctions, appeals and the audit log."""
