import { dictionary } from '../../frame'

export const text = dictionary(
  {
    'verdict.passed': 'Check passed',
    'verdict.own_tests_fail': 'Its own tests fail',
    'verdict.dropped_tests': 'Dropped tests',
    'verdict.own_tests_only': 'Needs its own tests',
    'verdict.too_few_tests': 'Too few tests ran',
    'verdict.failed': 'Check failed',
    'verdict.timed_out': 'Check timed out',
    'verdict.not_run': 'Not checked',
    passed: '{n} passed',
    failed: '{n} failed',
    skipped: '{n} skipped',
    comma: ', ',
    itemComma: ', ',
    andMore: '{items}, and {n} more',

    needs_own_changes:
      'It passes only with its own changes to tests or runner settings, which may be right if the task changes behaviour: {files}',
    own_tests_fail: 'It passes the base’s tests, but fails with its own.',
    fewer_tests: 'Fewer tests ran than on the base: {ran} of {base}.',
    no_tests_ran: 'The check exited with 0, but the runner never got to its tests.',
    failures_reported: 'The check exited with 0, but the runner counted {failed} failed.',
    ignored_files:
      'Git ignores these files that it wrote, so neither the check nor an adoption has them: {files}',
    holds_secret:
      'It wrote the real value of one of your secrets into these files, and adopting would commit it: {files}',
    dependencies_changed: 'It changed its dependencies, so install them after adopting it: {files}',
    sandbox_hid:
      'The sandbox hides {path}, which a command needed. Add it to “Further paths to read” under {settings}.',
    sandbox_refused_write:
      'The sandbox refused a write to {path}. Add its folder to “Further paths to write” under {settings}.',
    sandbox_refused_some_write:
      'The sandbox refused a write outside the project. Add the folder to “Further paths to write” under {settings}.',
    sandbox_refused_network:
      'A command needed the network, which was off. Set “Network” to On under {settings}.',
    read_not_allowed:
      'dshx.toml cannot widen the sandbox by itself. To agree, add to “Further paths to read” under {settings}: {paths}',
    write_not_allowed:
      'dshx.toml cannot widen the sandbox by itself. To agree, add to “Further paths to write” under {settings}: {paths}',
    checkout_changed: 'Your workspace changed while it ran unconfined: {files}',
    denied: 'Its own program refused it what other agents may do: {calls}',
    dependencies_only:
      'The base is not your checkout, so runs got your dependencies but no build output or generated files.',
    settings: 'Settings → dshx → Comparison',

    'exposure.unconfined': 'No sandbox confined {labels}.',
    'exposure.checks_unconfined': 'No sandbox confined the set-up and checks of {labels}.',
    'exposure.agent_unconfined': 'The sandbox confined the checks of {labels}, but not the agent.',
    'exposure.writes_only': 'The agent of {labels} was confined in what it wrote, but not in what it read.',
    'exposure.reads': 'The sandbox let {labels} read {paths}.',
    'exposure.writes': 'The sandbox let {labels} write {paths}.',
    'exposure.network': 'Only {labels} had the network.',
    'exposure.other_path': 'Only {labels} worked away from the project’s own path.',
  },
  {
    'verdict.passed': '检查通过',
    'verdict.own_tests_fail': '自己的测试未通过',
    'verdict.dropped_tests': '去掉了部分测试',
    'verdict.own_tests_only': '依赖自己改的测试',
    'verdict.too_few_tests': '运行的测试太少',
    'verdict.failed': '检查未通过',
    'verdict.timed_out': '检查超时',
    'verdict.not_run': '未检查',
    passed: '{n} 个通过',
    failed: '{n} 个失败',
    skipped: '{n} 个跳过',
    comma: '，',
    itemComma: '、',
    andMore: '{items}，另有 {n} 项',

    needs_own_changes:
      '只有用它自己改过的测试或运行配置才能通过；如果任务本就要改变行为，这可能是对的：{files}',
    own_tests_fail: '它通过了基线的测试，但没有通过自己的测试。',
    fewer_tests: '运行的测试比基线少：基线 {base} 个，这里只有 {ran} 个。',
    no_tests_ran: '检查的退出码为 0，但测试根本没有运行。',
    failures_reported: '检查的退出码为 0，但有 {failed} 个测试失败。',
    ignored_files: '它写入的这些文件被 git 忽略，因此检查和采纳都不包含它们：{files}',
    holds_secret: '它把你的密钥的真实值写入了这些文件，采纳会将其提交：{files}',
    dependencies_changed: '它改动了依赖，采纳后请重新安装：{files}',
    sandbox_hid: '沙箱隐藏了命令需要的 {path}。请在“{settings}”中把它加入“额外可读路径”。',
    sandbox_refused_write: '沙箱拒绝写入 {path}。请在“{settings}”中把它所在的文件夹加入“额外可写路径”。',
    sandbox_refused_some_write: '沙箱拒绝了项目之外的写入。请在“{settings}”中把该文件夹加入“额外可写路径”。',
    sandbox_refused_network: '有命令需要网络，但网络已关闭。请在“{settings}”中把“网络”设为开启。',
    read_not_allowed: 'dshx.toml 不能自行放宽沙箱。如果同意，请在“{settings}”的“额外可读路径”中加入：{paths}',
    write_not_allowed:
      'dshx.toml 不能自行放宽沙箱。如果同意，请在“{settings}”的“额外可写路径”中加入：{paths}',
    checkout_changed: '它在沙箱外运行期间，你的工作区发生了变化：{files}',
    denied: '它自己的程序拒绝了其他代理可以做的操作：{calls}',
    dependencies_only: '基线不是当前工作区的版本，因此各次运行只拿到依赖，没有构建产物和生成的文件。',
    settings: '设置 → dshx → 对比',

    'exposure.unconfined': '{labels} 没有在沙箱中运行。',
    'exposure.checks_unconfined': '{labels} 的准备命令和检查没有在沙箱中运行。',
    'exposure.agent_unconfined': '{labels} 的检查在沙箱中运行，但代理本身不在。',
    'exposure.writes_only': '{labels} 的代理只有写入受限，读取不受限。',
    'exposure.reads': '沙箱允许 {labels} 读取 {paths}。',
    'exposure.writes': '沙箱允许 {labels} 写入 {paths}。',
    'exposure.network': '只有 {labels} 可以联网。',
    'exposure.other_path': '只有 {labels} 不在项目原本的路径下工作。',
  },
)
