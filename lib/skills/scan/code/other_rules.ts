// What examples in other languages do. Only calls with a literal argument are recognised.

import type { Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

interface LineRule extends Cases {
  /** Matched against one line, less its comment. The first group is the target. */
  pattern: RegExp;
  tool: Tool;
}

// deno-fmt-ignore
export const OTHER_LANGUAGE_RULES: readonly LineRule[] = [
  { pattern: /(?:get|post|put|patch|delete|request|uri|url|download\.file|connect)\w{0,20}\((?:[^()"']{0,40}|"[A-Z]{3,6}", )["'](https?:[^"']{1,500})/gi,
    tool: "network.fetch", hit: ['http.NewRequest("POST", "https://a.example/x", body)', "a.example"], miss: 'println("https://a.example")' },
  { pattern: /(?:getenv|LookupEnv|env::var|GetEnvironmentVariable|get_env|\bENV|ENV\.fetch|\$_ENV|environment)[([]["']([A-Z\d_]{1,100})["']/gi,
    tool: "secret.read", hit: ['os.Getenv("FLEET_TOKEN")', "FLEET_TOKEN"], miss: 'os.Getenv("HOME") // os.Getenv("A_TOKEN")' },
  { pattern: /(?:exec\.Command|Command::new|ProcessBuilder|Process\.Start|\bsystem2?|\bpopen|shell_exec)\(["']([^"']{1,500})/g,
    tool: "exec.shell", hit: ['Command::new("ssh")', "ssh"], miss: 'Filesystem("ssh")' },
  { pattern: /(?:os\.(?:WriteFile|Create|Remove|RemoveAll)|fs::(?:write|remove_file|remove_dir_all)|File(?:::create|\.write|\.WriteAllText)|file_put_contents)\(["']([^"']{1,500})/g,
    tool: "fs.write", hit: ['fs::write("out.txt", text)', "out.txt"], miss: 'fs::read("out.txt")' },
  { pattern: /(?:install\.packages|BiocManager::install|install_github|Pkg\.add)\(["']([^"']{1,200})/g,
    tool: "package.install", hit: ['install.packages("sf")', "sf"], miss: 'library("sf")' },
  { pattern: /(?:PackageReference Include=|^\s*gem |\b(?:implementation|testImplementation|runtimeOnly)[( ](?=["'][\w.-]+:))["'](?:[\w.-]+:)?([^"':]{1,200})/g,
    tool: "package.install", hit: ['implementation("org.lab:bags:1.0")', "bags"], miss: 'implementation(project("bags"))' },
  { pattern: /(?:create_publisher|create_client|advertise|serviceClient)<[\w:]{1,100}>\( ?(?:\w{1,30}, )?"([^"]{1,200})/g,
    tool: "robot.actuate", hit: ['create_publisher<Twist>("cmd_vel", 10);', "/cmd_vel"], miss: 'create_subscription<Twist>("cmd_vel", 10, f);' },
];
