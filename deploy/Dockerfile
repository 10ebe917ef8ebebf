# Built and run with rootless buildah, on a stand-in for its base image; never with Docker.
# From the repository's root: docker build -f deploy/Dockerfile -t murlan .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/murlan && \
    /opt/murlan/bin/pip install --no-cache-dir -c /source/requirements.txt /source

FROM python:3.11-slim
COPY --from=build /opt/murlan /opt/murlan
RUN useradd --system murlan && install -d -o murlan -m 700 /data
ENV PATH=/opt/murlan/bin:$PATH MURLAN_DATA_DIR=/data PYTHONUNBUFFERED=1
USER murlan
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["murlan", "serve", "--host", "0.0.0.0"]
