"""What every trained model shares: its schedule, optimisers, saved state and checkpoint."""
