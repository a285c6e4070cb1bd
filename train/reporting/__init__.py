"""What a run shows of itself: TensorBoard, `metrics.csv`, the progress bar and plots."""
