"""Programs and models run by another engine, DuckDB or Spark, through the SQL compiler."""
