"""What users type and save: problem files, tables, numbers and matrices."""
