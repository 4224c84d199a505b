"""Training AGENT: `finetune.py` runs it from start to finish."""
