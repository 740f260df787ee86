"""CSV and Parquet files, through pyarrow. Nothing imports these modules until such a file is opened."""
