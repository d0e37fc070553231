use super::{Surface, Worded};

facts! {
    /// Rounds in a chat.
    pub enum ChatFact;

    // The reply to a turn that did not become a round
    Undecided
        "This message was not sent. Adopt one of the results above, or discard them all, first."
        "这条消息没有发送。请先采纳上面的一个结果，或全部放弃。";
    InPlanMode
        "This message was not sent: candidates cannot work in plan mode. Leave it with /plan off, or switch off “Comparison test”."
        "这条消息没有发送：候选无法在计划模式下工作。请用 /plan off 退出计划模式，或关闭“对比测试”。";
    GoalNotCompared
        "The goal was not started: it would edit the workspace itself. To compare models on it, send it as a message. Or switch off “Comparison test”, settle any open comparison, and use /goal resume."
        "目标没有开始执行：它会直接修改工作区。要对比各模型，请把它作为普通消息发送；或关闭“对比测试”、处理完未决的对比，再使用 /goal resume。";
    NotFromUser { origin: String }
        "No model was asked: this turn was started by `{origin}`, and only your own messages are compared. Switch off “Comparison test” and settle any open comparison to let the chat's model answer it."
        "没有调用任何模型：这一轮由 `{origin}` 触发，而只有你自己的消息才会用于对比。关闭“对比测试”并处理完未决的对比后，对话的模型才会处理它。";
    NotStarted "The comparison did not start:" "对比未能开始：";
    CancelledBeforeStart "It was cancelled." "已取消。";

    Compared
        "Each candidate worked in its own copy of the repository. Only an adopted result changes the workspace."
        "每个候选都在各自的仓库副本中工作，只有被采纳的结果才会改动工作区。";
    EndedWithDsh
        "DSH was closed or restarted while this candidate was at work" "这个候选工作期间，DSH 被关闭或重启了。";
    Busy
        "a comparison of this chat is still running; wait for it, or stop it"
        "此对话还有一次对比正在进行；请等它结束，或将其停止。";
    NoRound "this message has no round" "这条消息没有对应的对比。";
}
