"""The ROS 2 nodes and their client. Nothing else imports rclpy."""
