# lofkit and Formgrader, for any system with a container engine. See docs/container.md.
ARG BASE=docker.io/library/debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv tini \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/lofkit
ENV PATH=/opt/lofkit/bin:$PATH LANG=C.UTF-8

# The libraries come first, so that a new lofkit does not fetch them again.
COPY pyproject.toml /root/lofkit/
WORKDIR /root/lofkit
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && pip install --no-cache-dir -r requirements.txt \
    && python -c "import matplotlib.pyplot"

# Without Landlock, students' code runs as `nobody`, and file modes must hide the answers.
# Desktop engines ignore the modes of a shared folder, so the course lies below a private one.
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && chmod 700 /opt/lofkit/lib/python3*/site-packages/lofkit /opt/lofkit/lib/python3*/site-packages/lofref \
    && install -m 755 container/entrypoint /usr/local/bin/ \
    && install -d -m 700 /private
ENV LOFKIT_FALLBACK=user

WORKDIR /private/course
EXPOSE 8888
ENTRYPOINT ["tini", "-g", "--", "entrypoint"]
CMD ["formgrader"]
