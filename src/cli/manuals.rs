//! `scacchia completions` and `scacchia man`.

use crate::terminal::say;
use clap_complete::Shell;
use clap_mangen::Man;
use std::io::{self, Write};

pub(super) fn completions(mut command: clap::Command, shell: Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "scacchia", &mut script);
    say(String::from_utf8_lossy(&script).trim_end());
}

/// One page, with a section for each command.
pub(super) fn man_page(command: clap::Command) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    let mut page = Vec::new();
    command.build();
    let whole = Man::new(command.clone());
    for render in [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_extra_section]
    {
        render(&whole, &mut page)?;
    }
    for job in command.get_subcommands() {
        let part = Man::new(job.clone());
        let mut text = Vec::new();
        for render in [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section] {
            render(&part, &mut text)?;
        }
        writeln!(page, ".SH SCACCHIA {}", job.get_name().to_uppercase())?;
        page.extend(String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ").bytes());
    }
    say(String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH DESCRIPTION").trim_end());
    Ok(())
}
