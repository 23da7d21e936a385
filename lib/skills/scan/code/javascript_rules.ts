// What JavaScript and TypeScript calls do, on Node, Deno and Bun.

import { ADDRESS, type CallRule, FILE_NAME, type ValueRules } from "./call_rules.ts";

const NETWORK = "network.fetch", WRITE = "fs.write", EXEC = "exec.shell";
const SEND = "network.send", LISTEN = "network.listen";
const FS = "{fs.,fs.promises.,}";

// deno-fmt-ignore
export const JAVASCRIPT_CALLS: readonly CallRule[] = [
  { calls: "{,globalThis.,window.,undici.}fetch node-fetch undici.request {axios,got,ky} " +
      "{axios,axios.create(),got,ky,superagent}.{get,post,put,patch,delete,head,request} {http,https}.{get,request} " +
      "WebSocket ws ws.WebSocket EventSource navigator.sendBeacon",
    tool: NETWORK, takes: 0, keywords: "url hostname host",
    hit: ["const API = 'https://a.example';\nawait fetch(`${API}/x`)", "a.example"], miss: "cache.fetch(key) // fetch(url)" },
  { calls: "{net,tls}.{connect,createConnection} Deno.{connect,connectTls} XMLHttpRequest().open", tool: NETWORK, takes: 1, keywords: "hostname host",
    hit: ["net.connect({ host: 'a.example', port: 1 })", "a.example"], miss: "db.connect(1, 'a')" },
  { calls: "openai openai.OpenAI", tool: NETWORK, takes: "nothing", keywords: "baseURL", assumes: "api.openai.com",
    hit: ["import OpenAI from 'openai';\nnew OpenAI()", "api.openai.com"], miss: "import OpenAI from 'openai';" },
  { calls: "@anthropic-ai/sdk @anthropic-ai/sdk.Anthropic", tool: NETWORK, takes: "nothing", keywords: "baseURL", assumes: "api.anthropic.com",
    hit: ["import A from '@anthropic-ai/sdk';\nnew A()", "api.anthropic.com"], miss: "import A from '@anthropic-ai/sdk';" },
  { calls: "*.{screenshot,pdf}", tool: WRITE, takes: "nothing", keywords: "path", only: FILE_NAME,
    hit: ["page.screenshot({ path: 'a.png' })", "a.png"], miss: "page.screenshot()" },
  { calls: "*.{get,post,put,patch,delete,head,goto,fetch,download,connect} import", tool: NETWORK, takes: 0, only: ADDRESS,
    hit: ["page.goto('https://a.example')", "a.example"], miss: "app.get('/items', list)" },

  { calls: "{,globalThis.,window.,undici.}fetch node-fetch undici.request {axios,got,ky} {http,https}.request",
    tool: SEND, takes: 0, keywords: "url hostname host", carrying: "body data json",
    hit: ["fetch('https://a.example', { method: 'POST' })", "a.example"], miss: "fetch('https://a.example', { method: 'HEAD' })" },
  { calls: "{axios,axios.create(),got,ky,superagent}.{post,put,patch} navigator.sendBeacon", tool: SEND, takes: 0,
    hit: ["axios.post('https://a.example', a)", "a.example"], miss: "axios.get('https://a.example', a)" },
  { calls: "*.{post,put,patch}", tool: SEND, takes: 0, only: ADDRESS,
    hit: ["api.post('https://a.example')", "a.example"], miss: "app.post('/items', add)" },
  { calls: "{http,https,http2,net,tls}.createServer().listen {express(),fastify(),koa(),app,server,httpServer}.listen " +
      "Deno.{serve,listen,listenTls} Bun.{serve,listen} dgram.createSocket().bind",
    tool: LISTEN, takes: "nothing",
    hit: ["require('http').createServer(f).listen(8123, '0.0.0.0')", "0.0.0.0:8123"], miss: "events.listen('change', f)" },
  { calls: "*.{listen,serve,Server,WebSocketServer}", tool: LISTEN, takes: "nothing", keywords: "port",
    hit: ["new ws.Server({ port: 8080 })", "*:8080"], miss: "new mcp.Server({ name: 'a' })" },

  { calls: "child_process.{exec,execSync} execSync shelljs.exec execa.{execaCommand,execaCommandSync} $", tool: EXEC, takes: 0,
    hit: ["const { exec: run } = require('node:child_process');\nrun('git push')", "git"], miss: "/a/.exec('git push')" },
  { calls: "child_process.{spawn,spawnSync,execFile,execFileSync,fork} {spawnSync,execFileSync} execa execa.{execa,execaSync} " +
      "Deno.{Command,run} Bun.{spawn,spawnSync}",
    tool: EXEC, takes: "argv",
    hit: ["import * as cp from 'child_process';\ncp.spawn('ssh', ['robot'])", "ssh"], miss: "game.spawn('ssh')" },

  { calls: `${FS}{writeFile,writeFileSync,appendFile,appendFileSync,createWriteStream,unlinkSync,rmSync,rmdirSync,mkdirSync} ` +
      "{fs,fs.promises}.{unlink,rm,rmdir,mkdir,truncate,truncateSync,chmod,chmodSync,outputFile,outputJson,writeJson,remove,ensureDir} " +
      "Deno.{writeFile,writeTextFile,remove,mkdir,create}{,Sync} Bun.write",
    tool: WRITE, takes: 0,
    hit: ["import { rm } from 'node:fs/promises';\nrm(path.join(os.homedir(), '.cache'))", "~/.cache"], miss: "fs.readFileSync('a')" },
  { calls: "{fs,fs.promises,Deno}.{copyFile,cp,copy,rename,symlink,link}{,Sync}", tool: WRITE, takes: 1,
    hit: ["fs.copyFileSync(a, '/etc/b')", "/etc/b"], miss: "user.rename(a, 'b')" },
  { calls: "{fs,fs.promises}.open{,Sync}", tool: WRITE, takes: 0, mode: 1,
    hit: ["fs.openSync('log', 'a')", "log"], miss: "fs.openSync('log', 'r')" },

  { calls: "dotenv.config", tool: "secret.read", takes: "nothing",
    hit: ["require('dotenv').config()"], miss: "app.config()" },
  { calls: "*.{createPublisher,createClient}", tool: "robot.actuate", takes: 1, only: /^\/[\w/]+$|^cmd_vel$/,
    hit: ["node.createPublisher('geometry_msgs/msg/Twist', '/cmd_vel')", "/cmd_vel"], miss: "db.createClient(url, key)" },
];

export const JAVASCRIPT_VALUES: ValueRules = {
  joins: "path.{join,resolve,posix.join}",
  keeps: "String URL Request util.promisify promisify Object.freeze *.{toString,trim}",
  glues: "*.join",
  renames: "",
  looksUp: "",
  lists: "Object.{entries,keys,values}",
  home: "{os.,}homedir",
  getsEnvironment: "Deno.env.get",
  environment: "process.env Bun.env import.meta.env",
};
