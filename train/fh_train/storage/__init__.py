"""What a run keeps on disk: checkpoints, logs, and the migrations that open older files."""
