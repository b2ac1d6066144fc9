# From the project's root: docker build --file docs/deploy/Dockerfile --tag reviewer .
FROM python:3.13-slim

RUN apt-get update && apt-get install --yes --no-install-recommends git tini && rm -r /var/lib/apt/lists/*
COPY pyproject.toml constraints.txt README.md /source/
COPY reviewer /source/reviewer
COPY hooks /source/hooks
COPY github_app /source/github_app
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[app]' \
    && useradd reviewer && install --directory --owner reviewer --mode 700 /data

USER reviewer
ENV REVIEWER_APP_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tini", "--", "reviewer", "app"]
CMD ["serve", "--host", "0.0.0.0"]
