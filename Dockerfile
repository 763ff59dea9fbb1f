# Any Debian-like base with Python 3.15 or newer and its venv module will do.
ARG BASE_IMAGE=python:3.15-slim

FROM ${BASE_IMAGE} AS build
RUN python3 -m venv /opt/verifier
COPY constraints.txt /src/
RUN /opt/verifier/bin/pip install --no-cache-dir --only-binary :all: -r /src/constraints.txt
COPY pyproject.toml README.md LICENSE /src/
COPY verifier /src/verifier
COPY evaluate /src/evaluate
COPY models /src/models
# To train SVMs in the image: --build-arg EXTRAS=svm
ARG EXTRAS=
RUN /opt/verifier/bin/pip install --no-cache-dir -c /src/constraints.txt "/src${EXTRAS:+[$EXTRAS]}" \
    && /opt/verifier/bin/pip uninstall --yes pip setuptools \
    && rm -rf /opt/verifier/lib/python*/site-packages/numpy/*/tests \
    && chmod -R a+rX /opt/verifier

FROM ${BASE_IMAGE}
COPY --from=build /opt/verifier /opt/verifier
COPY entrypoint.sh /entrypoint.sh
# The link serves TIRA, which replaces the entry point, and shells that reset PATH.
RUN chmod 755 /entrypoint.sh && ln -s /opt/verifier/bin/verifier /usr/local/bin/verifier
# No USER: TIRA's output folder belongs to root.
ENTRYPOINT ["/entrypoint.sh"]
