"""The trainer's network as kernels, without torch. Rollouts and search spend most of their time here."""
