"""The bundled California dataset. README.md credits its sources."""
