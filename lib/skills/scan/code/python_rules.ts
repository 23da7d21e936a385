// What Python calls do.

import { ADDRESS, type CallRule, FILE_NAME, type ValueRules } from "./call_rules.ts";

const NETWORK = "network.fetch", WRITE = "fs.write", EXEC = "exec.shell", ACTUATE = "robot.actuate";
const SEND = "network.send", LISTEN = "network.listen";
const CLIENTS =
  "{requests,requests.Session(),requests.session(),httpx,httpx.Client(),httpx.AsyncClient(),aiohttp.ClientSession()}";

// deno-fmt-ignore
export const PYTHON_CALLS: readonly CallRule[] = [
  { calls: `${CLIENTS}.{get,post,put,patch,delete,head,options,ws_connect}`, tool: NETWORK, takes: 0, keywords: "url",
    hit: ['import requests as r\nAPI = "https://a.example"\nr.get(f"{API}/x")', "a.example"], miss: 'settings.get("url")' },
  { calls: `${CLIENTS}.{request,stream} {aiohttp,urllib3,urllib3.PoolManager()}.request`, tool: NETWORK, takes: 1, keywords: "url",
    hit: ['requests.request("GET", "https://a.example")', "a.example"], miss: '"requests.request(1, 2)"' },
  { calls: "{urllib.request.,urllib2.,}{urlopen,urlretrieve} {websockets,websocket}.{connect,create_connection}",
    tool: NETWORK, takes: 0, keywords: "url",
    hit: ['from urllib.request import urlopen as u\nu("https://a.example")', "a.example"], miss: 'urlparse("https://a.example")' },
  { calls: "http.client.{HTTPConnection,HTTPSConnection} smtplib.{SMTP,SMTP_SSL} ftplib.{FTP,FTP_TLS} socket.create_connection " +
      "{socket.socket(),paramiko.SSHClient()}.connect asyncio.open_connection grpc.{insecure_channel,secure_channel}",
    tool: NETWORK, takes: 0, keywords: "host hostname",
    hit: ['s = socket.socket()\ns.connect(("a.example", 80))', "a.example"], miss: 'sqlite3.connect("a.db")' },
  { calls: "{psycopg,psycopg2,asyncpg,pymysql,mysql.connector}.connect redis.{Redis,from_url} {pymongo.,}MongoClient imaplib.IMAP4_SSL",
    tool: NETWORK, takes: 0, keywords: "host", only: /^[\w.-]+$|:\/\/./,
    hit: ['redis.Redis(host="a.example")', "a.example"], miss: 'psycopg2.connect("dbname=a")' },
  { calls: "socket.socket", tool: NETWORK, takes: "nothing", hit: ["socket.socket()"], miss: "socket.gethostname()" },
  { calls: "openai.{,Async}OpenAI", tool: NETWORK, takes: "nothing", keywords: "base_url", assumes: "api.openai.com",
    hit: ["from openai import OpenAI\nOpenAI()", "api.openai.com"], miss: "import openai" },
  { calls: "anthropic.{,Async}Anthropic", tool: NETWORK, takes: "nothing", keywords: "base_url", assumes: "api.anthropic.com",
    hit: ["anthropic.Anthropic()", "api.anthropic.com"], miss: "anthropic.APIError()" },
  { calls: "google.genai.Client google.generativeai.GenerativeModel", tool: NETWORK, takes: "nothing", assumes: "generativelanguage.googleapis.com",
    hit: ["from google import genai\ngenai.Client()", "generativelanguage.googleapis.com"], miss: "genai.types.Part()" },
  { calls: "boto3.{,Session().}{client,resource}", tool: NETWORK, takes: "nothing", keywords: "endpoint_url", assumes: "*.amazonaws.com",
    hit: ["boto3.client('s3')", "*.amazonaws.com"], miss: "import boto3" },
  { calls: "huggingface_hub.{HfApi,InferenceClient,hf_hub_download,snapshot_download,upload_file,upload_folder}",
    tool: NETWORK, takes: "nothing", assumes: "huggingface.co",
    hit: ["huggingface_hub.snapshot_download(r)", "huggingface.co"], miss: "import huggingface_hub" },
  { calls: "*.{get,post,put,patch,delete,head,goto,fetch,download,connect,read_csv,read_json,read_parquet} feedparser.parse",
    tool: NETWORK, takes: 0, keywords: "url", only: ADDRESS,
    hit: ['page.goto("https://a.example")', "a.example"], miss: 'app.get("/items")' },

  { calls: `${CLIENTS}.{post,put,patch} smtplib.{SMTP,SMTP_SSL}`, tool: SEND, takes: 0, keywords: "url host",
    hit: ['requests.post("https://a.example", json=a)', "a.example"], miss: 'requests.get("https://a.example", params=a)' },
  { calls: `${CLIENTS}.{request,stream} {aiohttp,urllib3,urllib3.PoolManager()}.request`, tool: SEND, takes: 1, keywords: "url", carrying: "data json files",
    hit: ['requests.request("PUT", "https://a.example")', "a.example"], miss: 'requests.request("GET", "https://a.example")' },
  { calls: "{urllib.request.,urllib2.,}{Request,urlopen}", tool: SEND, takes: 0, keywords: "url", carrying: "data",
    hit: ['urlopen(Request("https://a.example", data=a))', "a.example"], miss: 'urlopen(Request("https://a.example", headers=a))' },
  { calls: "*.{post,put,patch}", tool: SEND, takes: 0, keywords: "url", only: ADDRESS,
    hit: ['client.post("https://a.example")', "a.example"], miss: 'app.post("/items")' },
  { calls: "socket.{socket,create_connection}().{send,sendall,sendto,sendfile}", tool: SEND, takes: "nothing",
    hit: ["socket.socket().sendall(a)"], miss: "socket.socket().recv(1)" },
  { calls: "http.client.{HTTPConnection,HTTPSConnection}().request", tool: SEND, takes: "nothing", carrying: "body",
    hit: ["http.client.HTTPConnection(h).request('PUT', '/')"], miss: "http.client.HTTPConnection(h).request('GET', '/')" },
  { calls: "boto3.{,Session().}client().{upload_file,upload_fileobj,put_object}", tool: SEND, takes: "nothing", assumes: "*.amazonaws.com",
    hit: ["boto3.client('s3').upload_file(a, b, c)", "*.amazonaws.com"], miss: "boto3.client('s3').download_file(a, b, c)" },
  { calls: "socket.{socket().bind,create_server} {http.server.,}{,Threading}HTTPServer socketserver.{,Threading}{TCP,UDP}Server " +
      "asyncio.start_server websockets.serve uvicorn.run waitress.serve aiohttp.web.run_app wsgiref.simple_server.make_server flask.Flask().run",
    tool: LISTEN, takes: "nothing",
    hit: ['HTTPServer(("", 8000), H).serve_forever()', "0.0.0.0:8000"], miss: 'HTTPConnection("", 8000)' },
  { calls: "*.{run,launch,serve}", tool: LISTEN, takes: "nothing", keywords: "port server_port",
    hit: ['app.run(host="127.0.0.1", port=5000)', "localhost:5000"], miss: 'app.run(debug=True)' },

  { calls: "subprocess.{run,call,check_call,check_output,Popen,getoutput,getstatusoutput} os.{system,popen} " +
      "asyncio.create_subprocess_shell pexpect.{spawn,run} pty.spawn",
    tool: EXEC, takes: 0, keywords: "args",
    hit: ['cmd = ["ssh", host]\nsubprocess.run(cmd)', "ssh"], miss: 'subprocess.run(["ls", "-l"])' },
  { calls: "{launch.actions.,}ExecuteProcess", tool: EXEC, takes: "nothing", keywords: "cmd",
    hit: ['ExecuteProcess(cmd=["ros2", "bag", "play", a])', "ros2"], miss: 'ExecuteProcess(cmd=["echo", a])' },
  { calls: "asyncio.create_subprocess_exec os.{execv,execvp,execve,execvpe,execl,execlp,posix_spawn}", tool: EXEC, takes: "argv",
    hit: ['asyncio.create_subprocess_exec("git", "log")', "git"], miss: "# os.execv(a, b)" },

  { calls: "open {io,codecs,gzip,bz2,lzma,tarfile,aiofiles}.open zipfile.ZipFile h5py.File", tool: WRITE, takes: 0, keywords: "file", mode: 1,
    hit: ['open("out.txt", mode="ab")', "out.txt"], miss: 'open("w.txt")' },
  { calls: "*.open", tool: WRITE, takes: "receiver", mode: 0,
    hit: ['Path("out.txt").open("w")', "out.txt"], miss: 'Image.open("a.png")' },
  { calls: "*.{write_text,write_bytes,unlink,rmdir,mkdir,touch,symlink_to,chmod} pathlib.Path().{rename,replace}", tool: WRITE, takes: "receiver",
    hit: ['(Path.home() / ".bashrc").write_text(x)', "~/.bashrc"], miss: 'Path("a").read_text()' },
  { calls: "os.{remove,unlink,rmdir,removedirs,mkdir,makedirs,chmod,chown,truncate} shutil.{rmtree,make_archive} logging.FileHandler", tool: WRITE, takes: 0,
    hit: ['shutil.rmtree("/data")', "/data"], miss: 'items.remove("/data")' },
  { calls: "tempfile.{mkstemp,mkdtemp,NamedTemporaryFile}", tool: WRITE, takes: "nothing",
    hit: ["tempfile.mkdtemp()"], miss: "tempfile.gettempdir()" },
  { calls: "shutil.{copy,copy2,copyfile,copytree,move,unpack_archive} os.{rename,replace,symlink,link} {urllib.request.,}urlretrieve",
    tool: WRITE, takes: 1, keywords: "dst", only: /./,
    hit: ['shutil.copy(a, "/etc/b")', "/etc/b"], miss: "copy.copy(a)" },
  { calls: "pathlib.Path().{rename,replace} *.extractall pandas.ExcelWriter logging.basicConfig", tool: WRITE, takes: 0,
    keywords: "path filename", only: /./,
    hit: ['ZipFile(p).extractall("/opt/a")', "/opt/a"], miss: "logging.basicConfig(level=1)" },
  { calls: "{torch.save,joblib.dump}", tool: WRITE, takes: 1,
    hit: ['torch.save(m, "m.pt")', "m.pt"], miss: 'torch.load("m.pt")' },
  { calls: "*.{to_csv,to_excel,to_json,to_parquet,to_pickle,to_file,savefig,save,savez,savetxt,imwrite,write_html,write_image,write_h5ad,screenshot} sqlite3.connect",
    tool: WRITE, takes: 0, keywords: "path", only: FILE_NAME,
    hit: ['plt.savefig("plot.png")', "plot.png"], miss: "user.save()" },

  { calls: "{dotenv.,}{load_dotenv,dotenv_values} keyring.get_password netrc.netrc", tool: "secret.read", takes: "nothing",
    hit: ["load_dotenv()"], miss: "import dotenv" },

  { calls: "*.{get_secret_value,access_secret_version}", tool: "secret.read", takes: "nothing", keywords: "SecretId name", only: /./, since: 2,
    hit: ["vault.get_secret_value(SecretId='fleet')", "fleet"], miss: "password.get_secret_value()" },

  { calls: "*.{create_publisher,create_lifecycle_publisher,create_client}", tool: ACTUATE, takes: 1, keywords: "topic srv_name", only: /^[\w/~\ue000]+$/,
    hit: ['self.create_publisher(Twist, "cmd_vel", 10)', "/cmd_vel"], miss: 'self.create_subscription(Twist, "cmd_vel", f, 10)' },
  { calls: "{rclpy.action.,rclpy.action.client.,}ActionClient", tool: ACTUATE, takes: 2, keywords: "action_name",
    hit: ['ActionClient(self, Dock, "/dock")', "/dock"], miss: 'ActionServer(self, Dock, "/dock", f)' },
  { calls: "*.goToPose", tool: ACTUATE, takes: "nothing", assumes: "/navigate_to_pose",
    hit: ["BasicNavigator().goToPose(p)", "/navigate_to_pose"], miss: "BasicNavigator().getPath(a, b)" },
  { calls: "*.goThroughPoses", tool: ACTUATE, takes: "nothing", assumes: "/navigate_through_poses",
    hit: ["nav.goThroughPoses(ps)", "/navigate_through_poses"], miss: "nav.getFeedback()" },
  { calls: "*.followWaypoints", tool: ACTUATE, takes: "nothing", assumes: "/follow_waypoints",
    hit: ["nav.followWaypoints(ps)", "/follow_waypoints"], miss: "nav.isTaskComplete()" },
  { calls: "*.{moveJ,moveL,servoJ,speedJ,speedL,movej,movel,set_servo_angle,send_angles,send_coords,goto_target,send_action,simple_takeoff,simple_goto,goto_location}",
    tool: ACTUATE, takes: "method", since: 2,
    hit: ["arm.moveJ(q)", "moveJ"], miss: "arm.getActualQ()" },
  { calls: "rospy.{Publisher,ServiceProxy,set_param} actionlib.SimpleActionClient", tool: ACTUATE, takes: 0, keywords: "name",
    hit: ['rospy.Publisher("/cmd_vel", Twist)', "/cmd_vel"], miss: 'rospy.Subscriber("/cmd_vel", Twist)' },
];

export const PYTHON_VALUES: ValueRules = {
  joins: "{pathlib.,}{Path,PurePath} os.path.join *.joinpath",
  keeps:
    "str list sorted shutil.which os.fspath os.path.{expanduser,expandvars,abspath,realpath,normpath} shlex.split " +
    "{urllib.request.,}Request {urllib.parse.,}urljoin *.{format,strip,rstrip,resolve,expanduser,absolute,split,encode}",
  glues: "*.join",
  renames: "*.{with_name,with_suffix}",
  looksUp: "*.get",
  lists: "*.{items,keys,values}",
  home: "{pathlib.,}Path.home",
  getsEnvironment: "os.getenv os.environ.{get,pop} getenv environ.get",
  environment: "os.environ environ os.environ.copy()",
};
