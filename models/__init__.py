"""The bundled models. Data only: `make models` rebuilds them."""
