"""From a request to designs that meet it: propose, check, tune."""
