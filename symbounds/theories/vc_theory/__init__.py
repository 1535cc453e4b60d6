"""VC theory: growth functions, dimensions, margins, and no free lunch."""
