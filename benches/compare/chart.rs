//! Draws the speed-ups as bars, in SVG.

const ROW: usize = 26;
const LABELS: f64 = 215.0;
const BARS: f64 = 380.0;

pub fn draw(speed_ups: &[(&str, f64)]) -> String {
    let scale = BARS / speed_ups.iter().map(|job| job.1).fold(1.0, f64::max);
    let (height, peer) = (ROW * (speed_ups.len() + 2), LABELS + scale);
    let bars = speed_ups.iter().enumerate().map(|(row, (name, speed_up))| {
        let (top, baseline, width) = (ROW * row + 36, ROW * row + 50, speed_up * scale);
        format!(
            "<text x='{}' y='{baseline}' text-anchor='end'>{name}</text>\
             <rect x='{LABELS}' y='{top}' width='{width:.1}' height='18' fill='#3b6ea5'/>\
             <text x='{:.1}' y='{baseline}'>{speed_up:.1}x</text>\n",
            LABELS - 8.0,
            (LABELS + width).max(peer) + 6.0
        )
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='660' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LABELS}' y='20' font-weight='bold'>Times as fast as the peer, which is the dashed line</text>\n\
         {}<path d='M{peer:.1} 30V{}' stroke='black' stroke-dasharray='3'/>\n</svg>\n",
        bars.collect::<String>(),
        height - 12
    )
}
