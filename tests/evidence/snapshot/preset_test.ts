import { deepEqual } from "../../support/assert.ts";
import { benchTable, benchTest, changes } from "../../support/evidence.ts";

const ROS = { preset: "ros" };
const variable = (name) => [name, (bench) => bench.variables[name] = "1", `value ${name}`];
const file = (path, change) => [path, (bench) => bench.write(path, "new"), change];

benchTable("the ROS preset sees what steers Fast DDS and colcon", [
  ...["FASTDDS_BUILTIN_TRANSPORTS", "FASTDDS_STATISTICS", "ROS_SUPER_CLIENT", "ROS2_EASY_MODE"].map(
    variable,
  ),
  ...["RMW_FASTRTPS_USE_QOS_FROM_XML", "SKIP_DEFAULT_XML"].map(variable),
  file("ws/DEFAULT_FASTDDS_PROFILES.xml", "added DEFAULT_FASTDDS_PROFILES.xml"),
  file("ws/DEFAULT_FASTRTPS_PROFILES.xml", "added DEFAULT_FASTRTPS_PROFILES.xml"),
  file("servers.json", "value FASTDDS_ENVIRONMENT_FILE:content"),
  file("defaults.yaml", "value COLCON_DEFAULTS_FILE:content"),
  file("home/.colcon/defaults.yaml", "value COLCON_HOME:content"),
  file("home/.colcon/metadata/default/gazebo.meta", "value COLCON_HOME:content"),
], async (bench, [, alter, change]) => {
  bench.variables = {
    HOME: bench.path("home"),
    FASTDDS_ENVIRONMENT_FILE: bench.path("servers.json"),
    COLCON_DEFAULTS_FILE: bench.path("defaults.yaml"),
  };
  await bench.cycle("rec", ROS);
  alter(bench);
  deepEqual(changes(await bench.judge()), [change]);
});

benchTest(
  "colcon's defaults count by content, and only in records that list them",
  async (bench) => {
    for (const home of ["mine", "yours"]) bench.write(`${home}/defaults.yaml`, "build: {}");
    bench.variables.COLCON_HOME = bench.path("mine");
    await bench.cycle("with", ROS);
    bench.variables.COLCON_HOME = bench.path("none");
    await bench.cycle("rec", ROS);
    bench.editManifest((manifest) => delete manifest.options.colcon_home);
    bench.variables.COLCON_HOME = bench.path("yours");
    deepEqual([changes(await bench.judge("with")), changes(await bench.judge())], [[], []]);
  },
);
