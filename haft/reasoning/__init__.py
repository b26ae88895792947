"""Challenging a decision before trusting it: hypotheses, the audit, the gate and the hand-off."""
