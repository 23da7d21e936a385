// What `--preset ros` adds to a scope.

export const ROS_PRESET = {
  watchIfPresent: [
    // Fast DDS loads these from the working directory: the first since version 3.
    ...["DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml"],
    ...["colcon.meta", "colcon_defaults.yaml"],
  ],
  litter: [
    ...[".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".coverage"],
    ...[".cache", ".ccache", ".ccls-cache", ".ipynb_checkpoints"],
    ...[".vscode", ".idea", ".DS_Store", ".*.sw[a-p]", "*~", ".#*", "\\#*#"],
  ],
  /** Litter among sources, but a part of what runs when a build installs it. */
  byProducts: ["*.egg-info", ".venv"],
  // Deno 2 leaves a variable out of a listing if its value is not UTF-8, so the known members of
  // each family are named beside its wildcard.
  env: [
    ...["LD_LIBRARY_PATH", "PYTEST_ADDOPTS", "GTEST_FILTER", "COLCON_DEFAULTS_FILE"],
    ...["ROS_SECURITY_*", "ROS_SECURITY_ENABLE", "ROS_SECURITY_STRATEGY"],
    ...["ROS_SECURITY_KEYSTORE", "ROS_SECURITY_ENCLAVE_OVERRIDE"],
    ...["ROS_DISCOVERY_SERVER", "ROS_SUPER_CLIENT", "ROS2_EASY_MODE", "SKIP_DEFAULT_XML"],
    ...["FASTDDS_*", "FASTDDS_BUILTIN_TRANSPORTS", "FASTDDS_ENVIRONMENT_FILE", "FASTRTPS_*"],
    ...["RMW_FASTRTPS_*", "RMW_FASTRTPS_PUBLICATION_MODE", "RMW_FASTRTPS_USE_QOS_FROM_XML"],
    ...["ZENOH_*", "RMW_ZENOH_*", "ZENOH_CONFIG", "ZENOH_CONFIG_OVERRIDE"],
    ...["ZENOH_ROUTER_CONFIG_URI", "ZENOH_SESSION_CONFIG_URI", "ZENOH_ROUTER_CHECK_ATTEMPTS"],
  ],
  envFiles: [
    ...["CYCLONEDDS_URI", "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"],
    ...["FASTDDS_ENVIRONMENT_FILE", "COLCON_DEFAULTS_FILE"],
    ...["ZENOH_CONFIG", "ZENOH_ROUTER_CONFIG_URI", "ZENOH_SESSION_CONFIG_URI"],
  ],
};
