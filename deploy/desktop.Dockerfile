# For a desktop with an NVIDIA GPU, on ROS 2 Jazzy. Untried: see docs/reference/deployment.md.
# From the repository's root: docker build -f deploy/desktop.Dockerfile -t ns-reasoner .
FROM ros:jazzy-ros-base
SHELL ["/bin/bash", "-c"]

RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-dev python3-venv ros-jazzy-vision-msgs \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/ns_reasoner_ros
COPY . .
# PyTorch and TensorRT bring CUDA's libraries with them, and the container runtime brings the driver.
RUN export PIP_NO_CACHE_DIR=1 \
    && source /opt/ros/jazzy/setup.bash \
    && make setup \
    && .venv/bin/pip install --constraint .venv/constraints.txt --editable '.[gpu]' tensorrt

ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility NS_REASONER_MODELS=/data/models XDG_DATA_HOME=/data
VOLUME /data
ENTRYPOINT ["/opt/ns_reasoner_ros/.venv/bin/ns-reasoner"]
CMD ["up", "--config", "config/desktop.yaml", "--memory", "/data/memory.db"]
