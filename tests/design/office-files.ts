import { strToU8, zipSync } from 'fflate'

const OFFICE = 'http://schemas.openxmlformats.org'
const RELATION = `${OFFICE}/officeDocument/2006/relationships`

const archive = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])))

const relations = (type: string, targets: string[]) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${targets
    .map(
      (target, index) => `<Relationship Id="rId${index + 1}" Type="${RELATION}/${type}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`

type Cell = string | number

function sheetXml(rows: Cell[][], strays: Record<string, Cell>) {
  const cell = (value: Cell, place: string) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`
  const row = (cells: Cell[], index: number) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, 'ABCDEFGH'.charAt(column) + (index + 1))).join('')}</row>`
  const strayRows = Object.entries(strays).map(
    ([place, value]) => `<row r="${place.replace(/\D/g, '')}">${cell(value, place)}</row>`,
  )
  return `<worksheet xmlns="${OFFICE}/spreadsheetml/2006/main"><sheetData>${[...rows.map(row), ...strayRows].join('')}</sheetData></worksheet>`
}

/** From rows by sheet name, and further cells by address. */
export function xlsx(sheets: Record<string, Cell[][]>, strays: Record<string, Cell> = {}) {
  const files = Object.keys(sheets).map((_, index) => `worksheets/sheet${index + 1}.xml`)
  const list = Object.keys(sheets).map(
    (name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  )
  return archive({
    '[Content_Types].xml': `<Types xmlns="${OFFICE}/package/2006/content-types"/>`,
    '_rels/.rels': relations('officeDocument', ['xl/workbook.xml']),
    'xl/workbook.xml': `<workbook xmlns="${OFFICE}/spreadsheetml/2006/main" xmlns:r="${RELATION}"><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations('worksheet', files),
    ...Object.fromEntries(
      Object.values(sheets).map((rows, index) => [`xl/${files[index]}`, sheetXml(rows, strays)]),
    ),
  })
}

export const paragraph = (text: string, style = 'Normal') =>
  `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t xml:space="preserve">${text.replaceAll('\n', '</w:t><w:br/><w:t>')}</w:t></w:r></w:p>`

export const docx = (...body: string[]) =>
  archive({
    '_rels/.rels': relations('officeDocument', ['word/document.xml']),
    'word/document.xml': `<w:document xmlns:w="${OFFICE}/wordprocessingml/2006/main"><w:body>${body.join('')}</w:body></w:document>`,
  })
