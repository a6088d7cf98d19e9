"""Fetching, converting and running the models that listen."""

import os

# These libraries read their switches when first imported, which is always after this.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
