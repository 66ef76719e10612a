'use client'
import { useQuery } from '@tanstack/react-query'
import { Pencil, UserMinus, UserPlus, Users } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Outputs, trpc } from '@/client/api.ts'
import { ROLE_LOOKS } from '@/client/roles.ts'
import { FICTIONAL } from '@/components/design/looks.ts'
import { useProject } from '@/components/design/project.ts'
import { ProjectDialog } from '@/components/design/project-dialog.tsx'
import { useCan, useViewer } from '@/components/shell/viewer.tsx'
import { Button, IconButton } from '@/components/ui/button.tsx'
import { Card, Facts } from '@/components/ui/card.tsx'
import { type Closable, FormDialog, useDialog } from '@/components/ui/dialog.tsx'
import { EmptyState, Loaded } from '@/components/ui/empty-state.tsx'
import { SelectField } from '@/components/ui/fields.tsx'
import { Table } from '@/components/ui/table.tsx'

type Member = Outputs['sd']['member_list'][number]

export function ProjectSettings(): ReactNode {
  const project = useProject()
  const members = useQuery(trpc.sd.member_list.queryOptions({ projectId: project.id }))
  const canLead = useCan('design.lead')
  const [dialog, open] = useDialog()
  const given = (value: string | null): ReactNode => value ?? <span className="text-muted">Not given</span>
  return (
    <>
      <Card
        title="Details"
        padded
        actions={
          canLead && (
            <Button
              icon={Pencil}
              onClick={() => open((close) => <ProjectDialog project={project} onClose={close} />)}
            >
              Edit details
            </Button>
          )
        }
      >
        <Facts
          facts={[
            ['Client', given(project.client)],
            ['Sector', given(project.sector)],
            ['Service', given(project.service)],
            ['Fictional', project.fictional ? `Yes. ${FICTIONAL.explanation}` : 'No'],
            ['Created by', project.createdBy === 'unresolved' ? 'A command on the host' : project.createdBy],
            [
              'Id',
              <code key="id" className="select-all">
                {project.id}
              </code>,
            ],
          ]}
        />
      </Card>
      <Card
        title="Members"
        description="Leads change the project and viewers read it. Administrators reach it without being listed."
        actions={
          canLead && (
            <Button icon={UserPlus} onClick={() => open((close) => <AddMember onClose={close} />)}>
              Add a member
            </Button>
          )
        }
      >
        <Loaded query={members}>
          {(rows) => (
            <Table
              label="Members"
              rows={rows}
              rowKey={({ email }) => email}
              empty={<EmptyState icon={Users} title="Only administrators see this project" />}
              columns={[
                {
                  header: 'Name',
                  grow: true,
                  cell: ({ name }) => <span className="font-medium">{name}</span>,
                },
                { header: 'E-mail', from: 'sm', cell: ({ email }) => email },
                { header: 'Role', cell: ({ role }) => ROLE_LOOKS[role].label },
                {
                  header: 'Actions',
                  controls: true,
                  cell: (member) =>
                    canLead && (
                      <IconButton
                        icon={UserMinus}
                        label={`Remove ${member.name}`}
                        onClick={() => open((close) => <RemoveMember member={member} onClose={close} />)}
                      />
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {dialog}
    </>
  )
}

function AddMember({ onClose }: Closable): ReactNode {
  const projectId = useProject().id
  const candidates = useQuery(trpc.sd.member_candidates.queryOptions({ projectId }))
  const options = (candidates.data ?? []).map(({ email, name, role }) => ({
    value: email,
    label: `${name} (${ROLE_LOOKS[role].label.toLowerCase()}, ${email})`,
  }))
  return (
    <FormDialog
      title="Add a member"
      description="They see all of this project's research."
      submitLabel="Add"
      onClose={onClose}
      onSubmit={async (value) =>
        `Added ${(await api.sd.member_add.mutate({ projectId, email: value('email') })).name}.`
      }
    >
      <SelectField
        name="email"
        label="Person"
        required
        options={[{ value: '', label: 'Choose someone' }, ...options]}
        hint="Someone missing? An administrator can invite them as a lead or a viewer."
      />
    </FormDialog>
  )
}

function RemoveMember({ member: { email, name }, onClose }: Closable & { member: Member }): ReactNode {
  const projectId = useProject().id
  const isSelf = useViewer().person?.email === email
  return (
    <FormDialog
      title={isSelf ? 'Leave this project?' : `Remove ${name}?`}
      description={
        isSelf
          ? 'Only another lead or an administrator can let you back in.'
          : 'What they wrote and decided stays.'
      }
      submitLabel="Remove"
      danger
      onClose={onClose}
      onSubmit={() => api.sd.member_remove.mutate({ projectId, email }).then(() => `Removed ${name}.`)}
    />
  )
}
