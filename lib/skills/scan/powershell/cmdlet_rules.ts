// What PowerShell's own commands, and the .NET methods that scripts call, do.

import type { Hazard, Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

export interface CmdletRule extends Cases {
  programs: string;
  tool: Tool;
  /** The parameters that name the target, in lower case. */
  parameters: string;
  /** Where it stands among the operands if no parameter names it. */
  position?: number;
  /** What must match within the arguments, joined by spaces. */
  saying?: RegExp;
}

const WEB = "Invoke-WebRequest Invoke-RestMethod";

// deno-fmt-ignore
export const CMDLET_RULES: readonly CmdletRule[] = [
  { programs: `${WEB} Start-BitsTransfer`, tool: "network.fetch", parameters: "uri source", position: 0,
    hit: ["$u = 'https://a.example'\niwr -UseBasicParsing \"$u/x\"", "a.example"], miss: "Write-Host 'iwr https://a.example'" },
  { programs: "Invoke-Command Enter-PSSession New-PSSession Test-NetConnection", tool: "network.fetch", parameters: "computername hostname",
    hit: ["Invoke-Command -ComputerName robot { ls }", "robot"], miss: "Invoke-Command { ls }" },
  { programs: "Send-MailMessage", tool: "network.send", parameters: "smtpserver",
    hit: ["Send-MailMessage -SmtpServer a.example -To b", "a.example"], miss: "Get-Help Send-MailMessage" },
  { programs: WEB, tool: "network.send", parameters: "uri", position: 0, saying: /-Method P(?:ost|ut|atch)|-InFile|-Form/i,
    hit: ["irm -Method Post -Uri https://a.example", "a.example"], miss: "irm -Method Get -Uri https://a.example" },
  { programs: `${WEB} Start-BitsTransfer`, tool: "fs.write", parameters: "outfile destination",
    hit: ["iwr https://a.example -OutFile a.zip", "a.zip"], miss: "iwr https://a.example -InFile a.zip" },
  { programs: "Remove-Item New-Item Set-Content Add-Content Clear-Content Out-File Export-Csv Export-Clixml Tee-Object " +
      "Set-ItemProperty New-ItemProperty",
    tool: "fs.write", parameters: "path literalpath filepath", position: 0,
    hit: ["New-Item -ItemType Directory $HOME\\logs", "~/logs"], miss: "Get-Item $HOME\\logs" },
  { programs: "Copy-Item Move-Item Rename-Item Expand-Archive Compress-Archive", tool: "fs.write",
    parameters: "destination destinationpath newname", position: 1,
    hit: ["Copy-Item a (Join-Path out b)", "out/b"], miss: "Test-Path (Join-Path out b)" },
  { programs: "Install-Module Install-Package Install-Script Install-PSResource Save-Module", tool: "package.install",
    parameters: "name", position: 0,
    hit: ["Install-Module -Scope CurrentUser Pester", "pester"], miss: "Import-Module Pester" },
  { programs: "Get-Secret Get-AzKeyVaultSecret", tool: "secret.read", parameters: "name", position: 0,
    hit: ["Get-Secret -Name fleet", "fleet"], miss: "Get-SecretVault -Name fleet" },
];

/** Matched against a cmdlet with its arguments. The groups name the use. */
export const CMDLET_HAZARDS: readonly (readonly [Hazard, RegExp])[] = [
  ["destroy", /^(Remove-Item) .*?(?<= )(-R(?:ec(?:urse)?)?)(?!\S)/i],
  ["destroy", /^(Invoke-\w+) .*?-Method (Delete)\b/i],
  ["destroy", /^(Stop-(?:Service|Computer))\b/i],
  [
    "destroy",
    /^(Remove-(?!Item |Variable|Module|Job|PSSession|Event)\w+|Format-Volume|Clear-Disk)\b/i,
  ],
  ["publish", /^(Publish-\w+)/],
  ["escalate", /^(Start-Process) .*?(-Verb RunAs)\b/i],
  ["escalate", /^(Add-LocalGroupMember|New-AzRoleAssignment|Grant-\w+)/i],
  ["bypass", /^(Set-ExecutionPolicy) .*?\b(Bypass|Unrestricted)\b/i],
  [
    "bypass",
    /^(\S+) .*?(-SkipCertificateCheck|-SkipPublisherCheck|-ExclusionPath|-DisableRealtimeMonitoring)\b/i,
  ],
];

/** Cmdlets that only look, compute or print. Rules still apply. */
export const INERT_CMDLET =
  /^(?:Get|Test|Write|Read|Select|Where|ForEach|Sort|Group|Measure|Compare|Join|Split|Resolve|Convert\w*|Wait)-|^(?:Out-(?!File)|Format-(?!Volume)|Import-(?:Module|Csv)|New-(?:Object|Guid|TimeSpan)|Start-Sleep|Add-Member|Clear-Host)|-(?:Location|StrictMode|Variable)$/i;

/** The short names that come with PowerShell. */
export const ALIASES: ReadonlyMap<string, string> = new Map(Object.entries({
  iwr: "Invoke-WebRequest",
  irm: "Invoke-RestMethod",
  iex: "Invoke-Expression",
  icm: "Invoke-Command",
  saps: "Start-Process",
  start: "Start-Process",
  ni: "New-Item",
  ri: "Remove-Item",
  del: "Remove-Item",
  copy: "Copy-Item",
  move: "Move-Item",
  gc: "Get-Content",
  gci: "Get-ChildItem",
  dir: "Get-ChildItem",
}));

/** The parameters that take no value. Any other is taken to have one. */
export const SWITCHES =
  "append confirm force nonewline nonewwindow passthru recurse skipcertificatecheck " +
  "skippublishercheck allowclobber usebasicparsing useb verbose wait whatif raw notypeinformation";

/** Methods, by how their name ends. Each acts on its first argument. */
export const METHOD_RULES: readonly (readonly [Tool, RegExp])[] = [
  ["network.fetch", /\.(?:Download|Upload)(?:String|File|Data)$|\.(?:Get\w*|Post|Put)Async$/i],
  ["network.send", /\.Upload(?:String|File|Data)$|\.(?:Post|Put)Async$/i],
  ["fs.write", /(?:File|Directory)\]::(?:(?:Write|Append)All\w+|Delete|Create\w*)$/i],
];
