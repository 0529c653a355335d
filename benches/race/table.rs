//! Markdown tables, printed a row at a time.

pub enum Figure {
    Seconds(f64),
    Megabytes(f64),
    /// These are summed up under the table.
    Ratio(f64),
    Text(String),
}

pub struct Table {
    title: &'static str,
    columns: &'static [&'static str],
    /// For each column but the first.
    ratios: Vec<Vec<f64>>,
    is_started: bool,
}

impl Table {
    pub fn new(title: &'static str, columns: &'static [&'static str]) -> Self {
        Self { title, columns, ratios: vec![Vec::new(); columns.len() - 1], is_started: false }
    }

    pub fn row(&mut self, name: &str, figures: impl IntoIterator<Item = Figure>) {
        if !std::mem::replace(&mut self.is_started, true) {
            println!("\n## {}\n", self.title);
            self.print(self.columns[0], self.columns[1..].iter().map(|&column| column.to_owned()));
            self.print("---", self.columns[1..].iter().map(|_| "---:".to_owned()));
        }
        let cells = figures.into_iter().zip(&mut self.ratios).map(|(figure, ratios)| match figure {
            Figure::Seconds(seconds) if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
            Figure::Seconds(seconds) => format!("{seconds:.2} s"),
            Figure::Megabytes(megabytes) => format!("{megabytes:.0} MB"),
            Figure::Ratio(ratio) => {
                ratios.push(ratio);
                format!("{ratio:.2}x")
            }
            Figure::Text(text) => text,
        });
        let cells: Vec<_> = cells.collect();
        self.print(name, cells.into_iter());
    }

    /// Adds the geometric mean and the least of each column of ratios.
    pub fn sum_up(&self) {
        let line = |name, figure: fn(&[f64]) -> f64| {
            let cell = |ratios: &Vec<f64>| {
                if ratios.is_empty() { String::new() } else { format!("{:.2}x", figure(ratios)) }
            };
            self.print(name, self.ratios.iter().map(cell));
        };
        if self.is_started {
            line("geometric mean", |ratios| ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64));
            line("worst", |ratios| ratios.iter().copied().fold(f64::INFINITY, f64::min));
        }
    }

    fn print(&self, name: &str, cells: impl Iterator<Item = String>) {
        let padded =
            cells.zip(&self.columns[1..]).map(|(cell, column)| format!(" {cell:>0$} |", column.len().max(9)));
        println!("| {name:<22} |{}", padded.collect::<String>());
    }
}
