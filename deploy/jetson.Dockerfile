# For JetPack 6.1 and 6.2, on ROS 2 Humble. Untried: see docs/reference/deployment.md.
# Build it on the Jetson, where pip sees from the kernel's name that it must keep NVIDIA's libraries.
# From the repository's root: docker build -f deploy/jetson.Dockerfile -t ns-reasoner .

# It has PyTorch, torchvision, TensorRT and OpenCV. Later tags are on Ubuntu 24.04, which has no Humble.
ARG BASE=nvcr.io/nvidia/pytorch:24.10-py3-igpu
FROM ${BASE}
SHELL ["/bin/bash", "-c"]

ARG DEBIAN_FRONTEND=noninteractive
ARG ROS_APT_SOURCE=1.1.0
ADD https://github.com/ros-infrastructure/ros-apt-source/releases/download/${ROS_APT_SOURCE}/ros2-apt-source_${ROS_APT_SOURCE}.jammy_all.deb /tmp/ros.deb
RUN dpkg --install /tmp/ros.deb \
    && apt-get update \
    && apt-get install -y --no-install-recommends python3-dev python3-venv ros-humble-ros-base ros-humble-vision-msgs \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/ns_reasoner_ros
COPY . .
RUN export PIP_NO_CACHE_DIR=1 \
    && source /opt/ros/humble/setup.bash \
    && make setup

ENV NS_REASONER_MODELS=/data/models XDG_DATA_HOME=/data
VOLUME /data
ENTRYPOINT ["/opt/ns_reasoner_ros/.venv/bin/ns-reasoner"]
CMD ["up", "--config", "config/jetson.yaml", "--memory", "/data/memory.db"]
