"""The learners: each turns a task into statements of the language."""
